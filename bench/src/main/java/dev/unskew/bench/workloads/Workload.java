package dev.unskew.bench.workloads;

import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query to time.
 *
 * @param group the folder that holds it
 * @param byHand the fix that a person would write, if there is a usual one
 */
public record Workload(String group, String name, String query, Optional<String> byHand) {
  private static final List<String> GROUPS = List.of("standard", "controls", "shapes", "variants");

  /** The workloads under {@code folder} that these names, or names of groups, stand for. */
  public static List<Workload> select(Path folder, List<String> names) throws IOException {
    List<Workload> all = new ArrayList<>();
    for (String group : GROUPS) {
      try (Stream<Path> files = Files.list(folder.resolve(group))) {
        for (Path file : files.sorted().toList()) {
          all.add(read(group, file));
        }
      }
    }
    Set<Workload> chosen = new LinkedHashSet<>();
    for (String name : names) {
      List<Workload> matches =
          all.stream().filter(each -> each.name.equals(name) || each.group.equals(name)).toList();
      if (matches.isEmpty()) {
        throw new BadInputException("No workload or group in " + folder + " is named " + name);
      }
      chosen.addAll(matches);
    }
    return List.copyOf(chosen);
  }

  private static Workload read(String group, Path file) throws IOException {
    Map<String, String> sections = Sections.of(file);
    return new Workload(
        group,
        file.getFileName().toString().replace(".sql", ""),
        Objects.requireNonNull(sections.get("query"), file + " has no -- @query"),
        Optional.ofNullable(sections.get("by-hand")));
  }
}
