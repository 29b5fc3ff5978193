package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Query;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes a log's text fit to forward: without passwords and keys, and of a readable length. */
public final class Secrets {
  private static final int MAX_LENGTH = 2000;
  private static final String HIDDEN = "*****";

  /** Shorter values, such as "true", also occur innocently. */
  private static final int MIN_VALUE_LENGTH = 6;

  private static final String WORD =
      "(?:secret|passw(?:or)?d|pwd|token|credential|authorization|signature|sig\\b|sas\\b"
          + "|(?:access|account|api|private|encryption)[._-]?key)";
  private static final Pattern NAME = Pattern.compile(WORD);
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)("
              + WORD
              + "[\\w.-]{0,100}+(?:['\"`]? {0,9}(?:[=:]|->) {0,9}|['\"`], ?(?=['\"])|['\"`]? (?=['\"])))"
              + "(?:'[^']*+'?|\"[^\"]*+\"?|(?:Bearer |Basic )?[^\\s,;&)\\]]++)");
  private static final Pattern LOGIN =
      Pattern.compile("(://|:thin:)[^\\s/:@]*+[:/][^\\s@]{1,200}@");

  private final Set<String> values = new HashSet<>();

  public Secrets(Application application) {
    addValues(application.settings());
    for (Query query : application.queries()) {
      addValues(query.start().settings());
    }
  }

  private void addValues(Map<String, String> settings) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      if (setting.getValue().length() >= MIN_VALUE_LENGTH
          && NAME.matcher(setting.getKey().toLowerCase(Locale.ROOT)).find()) {
        values.add(setting.getValue());
      }
    }
  }

  public String hide(String text) {
    String shown = text;
    for (String value : values) {
      shown = shown.replace(value, HIDDEN);
    }
    // Cut with room to spare, so that a secret on the edge is still seen whole.
    shown = clip(shown, MAX_LENGTH + 500);
    shown = LOGIN.matcher(shown).replaceAll("$1" + HIDDEN + "@");
    return clip(ASSIGNMENT.matcher(shown).replaceAll("$1" + HIDDEN), MAX_LENGTH);
  }

  /** At most {@code length} characters of {@code text}, with an ellipsis if it had more. */
  public static String clip(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length)
        + "…";
  }
}
