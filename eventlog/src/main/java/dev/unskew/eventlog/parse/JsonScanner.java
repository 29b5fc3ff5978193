package dev.unskew.eventlog.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Steps over the JSON tokens of one line at a time. Most of a log is never looked at, and a general
 * parser spends most of a diagnosis tokenising what it skips. JsonTest holds this one to Jackson.
 */
final class JsonScanner {
  /** Each operator of a plan takes two levels. */
  static final int MAX_NESTING = 2000;

  /** The line is no JSON. */
  static final class DamageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamageException() {
      super(null, null, false, false);
    }
  }

  /** The line is nested beyond {@link #MAX_NESTING}. */
  static final class TooDeepException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final int KNOWN_NAMES = 1024;
  private static final boolean[] ENDS_TEXT = table("\"\\\n\0");
  private static final boolean[] IN_SCALAR = table("0123456789+-.eEtruefalsenull");
  private static final boolean[] STRUCTURAL = table("{}[]\\\n\0");
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = ONES << 7;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final byte[] bytes;
  private final @Nullable String[] names = new String[KNOWN_NAMES];
  private final byte[][] nameBytes = new byte[KNOWN_NAMES][];
  private int at;
  private int depth;

  /** Every line in {@code bytes} ends in a newline, which stops each loop here. */
  JsonScanner(byte[] bytes) {
    this.bytes = bytes;
  }

  void startLine(int position) {
    at = position;
    depth = 0;
  }

  int position() {
    return at;
  }

  /** The first byte of the next token. */
  byte peek() {
    byte next = bytes[at];
    return next > ' ' ? next : peekPastSpace();
  }

  private byte peekPastSpace() {
    byte next = bytes[at];
    while (next == ' ' || next == '\r' || next == '\t') {
      next = bytes[++at];
    }
    return next;
  }

  /** Steps over {@code token} if it comes next. */
  boolean take(char token) {
    if (peek() != token) {
      return false;
    }
    at++;
    return true;
  }

  void expect(char token) {
    if (!take(token)) {
      throw new DamageException();
    }
  }

  boolean open(char bracket) {
    boolean opened = take(bracket);
    if (opened && ++depth > MAX_NESTING) {
      throw new TooDeepException();
    }
    return opened;
  }

  boolean close(char bracket) {
    boolean closed = take(bracket);
    depth -= closed ? 1 : 0;
    return closed;
  }

  void skipValue() {
    if (take('"')) {
      at = endOfText(at) + 1;
    } else if (open('{') || open('[')) {
      skipToClose();
    } else {
      skipScalar();
    }
  }

  /** Skips the rest of the innermost object or array. It checks only quotes and brackets. */
  void skipToClose() {
    int position = at;
    int level = depth;
    int outside = level - 1;
    boolean inText = false;
    while (level > outside) {
      // Eight bytes at a time, while they hold no bracket, backslash or control character.
      long quotes = 0;
      for (; position + 8 <= bytes.length; position += 8) {
        long word = (long) WORDS.get(bytes, position);
        if (!isPlain(word)) {
          break;
        }
        quotes ^= bytesEqualTo('"', word);
      }
      inText ^= Long.bitCount(quotes) % 2 == 1;
      byte next;
      while (!STRUCTURAL[(next = bytes[position++]) & 0xFF]) {
        inText ^= next == '"';
      }
      if (next == '\n' || next == 0 || (next == '\\' && (!inText || bytes[position++] == '\n'))) {
        throw new DamageException();
      } else if (!inText && (next == '}' || next == ']')) {
        level--;
      } else if (!inText && ++level > MAX_NESTING) {
        throw new TooDeepException();
      }
    }
    at = position;
    depth = level;
  }

  /** Whether no byte of {@code word} is {@link #STRUCTURAL}. It may say no for a few others. */
  private static boolean isPlain(long word) {
    long low = word & ~HIGH_BITS;
    long folded = low | 0x20 * ONES; // [ \ ] become { | }.
    return (((folded + (0x80 - '{') * ONES) | ~(low + (0x80 - ' ') * ONES)) & HIGH_BITS) == 0;
  }

  /** The high bit of each byte of {@code word} that equals {@code character}. */
  private static long bytesEqualTo(char character, long word) {
    long difference = word ^ (character * ONES);
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  /** A number, true, false or null, as it is written. */
  String scalar() {
    int from = at;
    skipScalar();
    return new String(bytes, from, at - from, ISO_8859_1);
  }

  /**
   * The run of up to 18 digits that starts {@code offset} bytes ahead, if the token holds no more
   * than that; otherwise -1. It stays unread.
   */
  long digitsAhead(int offset) {
    int from = at + offset;
    int position = from;
    long value = 0;
    for (int digit; (digit = bytes[position] - '0') >= 0 && digit <= 9; position++) {
      value = value * 10 + digit;
    }
    boolean whole = bytes[at] == '"' ? bytes[position] == '"' : !IN_SCALAR[bytes[position] & 0xFF];
    return whole && position > from && position - from <= 18 ? value : -1;
  }

  /** A string that recurs, such as a field's name. It is decoded only once. */
  String name() {
    expect('"');
    int from = at;
    int length = endOfText(from) - from;
    at += length + 1;
    int slot =
        (length * 67 + bytes[from] * 31 + bytes[from + length / 2] * 7 + bytes[at - 2])
            & (KNOWN_NAMES - 1);
    String name = names[slot];
    byte[] known = nameBytes[slot];
    if (name == null || !matches(known, from, length)) {
      name = decode(from, from + length).intern();
      names[slot] = name;
      nameBytes[slot] = Arrays.copyOfRange(bytes, from, from + length);
    }
    return name;
  }

  String text() {
    expect('"');
    int from = at;
    at = endOfText(from) + 1;
    return decode(from, at - 1);
  }

  /** Whether the next token starts with these bytes. It stays unread. */
  boolean startsWith(byte[] prefix) {
    return at + prefix.length < bytes.length && matches(prefix, at, prefix.length);
  }

  private boolean matches(byte[] known, int from, int length) {
    if (known.length != length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (known[i] != bytes[from + i]) {
        return false;
      }
    }
    return true;
  }

  private void skipScalar() {
    int from = at;
    while (IN_SCALAR[bytes[at] & 0xFF]) {
      at++;
    }
    if (at == from) {
      throw new DamageException();
    }
  }

  /** The position of the quote that closes the string whose text starts at {@code from}. */
  private int endOfText(int from) {
    byte[] line = bytes;
    boolean[] ends = ENDS_TEXT;
    int position = from;
    while (true) {
      while (!ends[line[position] & 0xFF]) {
        position++;
      }
      if (line[position] == '"') {
        return position;
      }
      if (line[position] != '\\' || line[position + 1] == '\n') {
        throw new DamageException();
      }
      position += 2;
    }
  }

  private String decode(int from, int to) {
    String raw = new String(bytes, from, to - from, UTF_8);
    int escape = raw.indexOf('\\');
    if (escape < 0) {
      return raw;
    }
    StringBuilder text = new StringBuilder(raw.length());
    int copied = 0;
    for (; escape >= 0; escape = raw.indexOf('\\', copied)) {
      text.append(raw, copied, escape);
      char kind = raw.charAt(escape + 1);
      copied = escape + (kind == 'u' ? 6 : 2);
      try {
        text.append(
            kind == 'u'
                ? (char) HexFormat.fromHexDigits(raw, escape + 2, copied)
                : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(kind)));
      } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
        throw new DamageException();
      }
    }
    return text.append(raw, copied, raw.length()).toString();
  }

  private static boolean[] table(String characters) {
    boolean[] table = new boolean[256];
    for (int i = 0; i < characters.length(); i++) {
      table[characters.charAt(i)] = true;
    }
    return table;
  }
}
