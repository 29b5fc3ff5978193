package dev.unskew.eventlog.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cursor that rests on one JSON value at a time. Every Spark version and vendor writes slightly
 * different events, so a value of an unexpected type reads as absent. Each value is read once.
 */
final class Json {
  private final JsonScanner scanner;
  private String name = "";
  private boolean justOpened;

  Json(JsonScanner scanner) {
    this.scanner = scanner;
  }

  /** Whether the value is an object, whose fields come next. Any other value is skipped. */
  boolean isObject() {
    return opens('{');
  }

  /** Whether the value is an array, whose elements come next. Any other value is skipped. */
  boolean isArray() {
    return opens('[');
  }

  /** Moves to the value of the object's next field, if there is one. */
  boolean nextField() {
    if (!hasMore('}')) {
      return false;
    }
    name = scanner.name();
    scanner.expect(':');
    return true;
  }

  boolean nextElement() {
    return hasMore(']');
  }

  String name() {
    return name;
  }

  void skip() {
    scanner.skipValue();
  }

  /** Leaves the current object, whose other fields are of no interest. */
  void skipOtherFields() {
    scanner.skipToClose();
  }

  /** A whole number that is not negative. */
  long number() {
    long value = scanner.peek() == '"' ? 0 : Math.max(0, scanner.digitsAhead(0));
    skip();
    return value;
  }

  int smallNumber() {
    return (int) Math.min(number(), Integer.MAX_VALUE);
  }

  /** The number in a string of digits, which is how SQL metrics are logged; otherwise -1. */
  long quotedNumber() {
    long value = scanner.peek() == '"' ? scanner.digitsAhead(1) : -1;
    skip();
    return value;
  }

  String text() {
    String text = textOrNull();
    return text == null ? "" : text;
  }

  /** A string, or a number or boolean as it is written. */
  @Nullable String textOrNull() {
    byte first = scanner.peek();
    if (first == '{' || first == '[' || first == 'n') {
      skip();
      return null;
    }
    return first == '"' ? scanner.text() : scanner.scalar();
  }

  /** As {@link #text}, for one that recurs: it is kept in memory only once. */
  String recurringText() {
    return scanner.peek() == '"' ? scanner.name() : text();
  }

  /** Whether the value, as it is written, starts with {@code prefix}. It stays unread. */
  boolean startsWith(byte[] prefix) {
    return scanner.peek() == prefix[0] && scanner.startsWith(prefix);
  }

  <T> List<T> list(Function<Json, T> element) {
    List<T> list = new ArrayList<>();
    if (isArray()) {
      while (nextElement()) {
        list.add(element.apply(this));
      }
    }
    return list;
  }

  /** Stores the current field as text, unless it is null, an object or an array. */
  void putText(Map<String, String> texts) {
    String text = textOrNull();
    if (text != null) {
      texts.put(name, text);
    }
  }

  /** An object's simple fields as text. */
  Map<String, String> texts() {
    Map<String, String> texts = new HashMap<>();
    if (isObject()) {
      while (nextField()) {
        putText(texts);
      }
    }
    return texts;
  }

  private boolean opens(char bracket) {
    justOpened = scanner.open(bracket);
    if (!justOpened) {
      skip();
    }
    return justOpened;
  }

  private boolean hasMore(char closingBracket) {
    boolean first = justOpened;
    justOpened = false;
    if (scanner.close(closingBracket)) {
      return false;
    }
    if (!first) {
      scanner.expect(',');
    }
    return true;
  }
}
