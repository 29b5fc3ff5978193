package dev.unskew.eventlog.source;

import static java.util.Comparator.comparing;

import dev.unskew.core.BadInputException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds the logs that command-line arguments point at, and holds their archives open. */
public final class Sources implements AutoCloseable {
  private static final int MAX_FOLDER_DEPTH = 8;
  private static final long MAX_DOWNLOAD_BYTES = 64L << 30;

  private static final String IN_ARCHIVE = "!/";

  private final @Nullable String appId;
  private final Map<String, Path> files = new HashMap<>();
  private final List<Closeable> open = new ArrayList<>();

  /** With an {@code appId}, a History Server's front page stands for that application. */
  public Sources(@Nullable String appId) {
    this.appId = appId;
  }

  /** Each argument is a file, a folder, a zip archive, a URL, or "-" for standard input. */
  public List<LogSource> find(List<String> arguments) {
    List<Part> named = new ArrayList<>();
    List<Part> found = new ArrayList<>();
    for (String argument : arguments.stream().distinct().toList()) {
      String name = nameOf(argument);
      try {
        if (argument.equals("-")) {
          addStream(name, System.in, named, found);
        } else if (argument.startsWith("http://") || argument.startsWith("https://")) {
          addStream(name, HistoryServer.download(argument, appId), named, found);
        } else if (argument.contains("://") && !argument.startsWith("file://")) {
          throw new BadInputException(
              name + ": cannot be read from here; copy it, or pipe it to 'unskew diagnose -'");
        } else {
          addPath(pathOf(argument), named, found);
        }
      } catch (IOException | UncheckedIOException e) {
        throw new BadInputException(name + ": cannot be read (" + e + ")", e);
      }
    }
    List<LogSource> sources = new ArrayList<>(Layouts.group(named, true));
    sources.addAll(Layouts.group(found, false));
    return sources;
  }

  /** The local files, or archives, that hold {@code source}. */
  public List<Path> filesOf(LogSource source) {
    return source.parts().stream()
        .map(
            part -> files.getOrDefault(part.path(), files.get(part.path().split(IN_ARCHIVE, 2)[0])))
        .filter(Objects::nonNull)
        .toList();
  }

  /** How messages refer to an argument. */
  public static String nameOf(String argument) {
    if (argument.equals("-")) {
      return "standard input";
    }
    return argument.contains("://") ? HistoryServer.shown(argument) : argument;
  }

  /** The file that an argument names, also when it is copied from {@code spark.eventLog.dir}. */
  public static Path pathOf(String argument) {
    try {
      return Path.of(argument.startsWith("file:/") ? argument.substring(5) : argument);
    } catch (InvalidPathException e) {
      throw new BadInputException(
          nameOf(argument)
              + ": is no valid path here ("
              + e.getReason()
              + "); is LANG a UTF-8 locale?",
          e);
    }
  }

  private void addPath(Path path, List<Part> named, List<Part> found) throws IOException {
    if (Files.isDirectory(path)) {
      addFolder(path, 1, found);
    } else if (Files.isRegularFile(path)) {
      addFile(path, named, found);
    } else if (Files.exists(path)) {
      // A pipe, as from <(...), can be opened only once.
      addStream(path.toString(), new FileInputStream(path.toFile()), named, found);
    } else {
      throw new BadInputException(path + ": no such file or folder");
    }
  }

  /** Others' logs in a shared folder may be unreadable, which must not stop the rest. */
  private void addFolder(Path folder, int depth, List<Part> found) throws IOException {
    try (Stream<Path> listing = Files.list(folder)) {
      for (Path entry :
          listing.filter(path -> !isHidden(String.valueOf(path.getFileName()))).sorted().toList()) {
        try {
          if (Files.isRegularFile(entry)) {
            addFile(entry, found, found);
          } else if (Files.isDirectory(entry)
              && !Files.isSymbolicLink(entry)
              && depth < MAX_FOLDER_DEPTH) {
            addFolder(entry, depth + 1, found);
          }
        } catch (IOException e) {
          found.add(
              Part.at(
                  entry.toString(),
                  () -> {
                    throw e;
                  }));
        }
      }
    }
  }

  private void addFile(Path file, List<Part> plain, List<Part> archived) throws IOException {
    Part part = Part.at(file.toString(), () -> Files.newInputStream(file));
    files.put(part.path(), file);
    try (BufferedInputStream in = new BufferedInputStream(part.opener().open())) {
      if (isZip(in)) {
        addArchive(part.path(), new ZipFile(file.toFile()), archived);
      } else {
        plain.add(part);
      }
    }
  }

  private void addStream(String name, InputStream stream, List<Part> plain, List<Part> archived)
      throws IOException {
    BufferedInputStream in = new BufferedInputStream(stream);
    open.add(in);
    if (!isZip(in)) {
      plain.add(new Part("", name, () -> in));
      return;
    }
    // A zip lists its files at its end, and their order matters.
    Path copy = Files.createTempFile("unskew-", ".zip");
    open.addFirst(() -> Files.deleteIfExists(copy));
    try (OutputStream out = Files.newOutputStream(copy)) {
      byte[] buffer = new byte[1 << 16];
      long copied = 0;
      for (int read; (read = in.read(buffer)) >= 0; copied += read) {
        if (copied > MAX_DOWNLOAD_BYTES) {
          throw new BadInputException(name + ": is over 64 GiB; save it, and pass the file");
        }
        out.write(buffer, 0, read);
      }
    }
    addArchive(name, new ZipFile(copy.toFile()), archived);
  }

  private void addArchive(String name, ZipFile zip, List<Part> parts) {
    open.add(zip);
    zip.stream()
        .filter(entry -> !entry.isDirectory() && !isHidden(entry.getName()))
        .map(entry -> Part.at(name + IN_ARCHIVE + entry.getName(), () -> zip.getInputStream(entry)))
        .sorted(comparing(Part::path))
        .forEach(parts::add);
  }

  private static boolean isZip(BufferedInputStream in) throws IOException {
    return Codecs.peek(in, 4).equals("PK\3\4");
  }

  private static boolean isHidden(String path) {
    return Stream.of(path.split("/"))
        .anyMatch(name -> name.equals("__MACOSX") || (name.startsWith(".") && name.length() > 1));
  }

  @Override
  public void close() {
    try {
      for (Closeable resource : open.reversed()) {
        resource.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
