package dev.unskew.eventlog.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A cursor that rests on one JSON value at a time. Every Spark version and vendor writes slightly
 * different events, so a value of an unexpected type reads as absent.
 */
final class Json {
  private final JsonParser parser;
  private String name = "";

  Json(JsonParser parser) {
    this.parser = parser;
  }

  /** Whether the value is an object, whose fields come next. Any other value is skipped. */
  boolean isObject() {
    return opens(JsonToken.START_OBJECT);
  }

  /** Whether the value is an array, whose elements come next. Any other value is skipped. */
  boolean isArray() {
    return opens(JsonToken.START_ARRAY);
  }

  /** Moves to the value of the object's next field, if there is one. */
  boolean nextField() {
    String next = parser.nextName();
    if (next == null) {
      return false;
    }
    name = next;
    parser.nextToken();
    return true;
  }

  boolean nextElement() {
    return parser.nextToken() != JsonToken.END_ARRAY;
  }

  String name() {
    return name;
  }

  void skip() {
    parser.skipChildren();
  }

  long number() {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return parser.getLongValue();
    }
    skip();
    return 0;
  }

  int smallNumber() {
    return Math.clamp(number(), Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  String text() {
    String text = textOrNull();
    return text == null ? "" : text;
  }

  @Nullable String textOrNull() {
    skip();
    return parser.getValueAsString();
  }

  /** Whether the value is this text, without making a string of it. */
  boolean textIs(String text) {
    skip();
    return parser.currentToken() == JsonToken.VALUE_STRING
        && parser.getStringLength() == text.length()
        && parser.getString().equals(text);
  }

  /** The number in a string of digits, which is how SQL metrics are logged; otherwise -1. */
  long quotedNumber() {
    skip();
    if (parser.currentToken() != JsonToken.VALUE_STRING || parser.getStringLength() > 18) {
      return -1;
    }
    char[] characters = parser.getStringCharacters();
    long value = 0;
    for (int i = parser.getStringOffset(), end = i + parser.getStringLength(); i < end; i++) {
      if (characters[i] < '0' || characters[i] > '9') {
        return -1;
      }
      value = value * 10 + (characters[i] - '0');
    }
    return value;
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

  private boolean opens(JsonToken token) {
    if (parser.currentToken() == token) {
      return true;
    }
    skip();
    return false;
  }
}
