package dev.unskew.eventlog.source;

/** A file that is something other than an event log. */
public final class NotALogException extends Exception {
  private static final long serialVersionUID = 1;

  /** What to do for a user who has no log yet. */
  public static final String HOW_TO_LOG =
      "To get an event log, run Spark with spark.eventLog.enabled=true and"
          + " spark.eventLog.dir set to a folder, then pass that folder.";

  NotALogException(String path, String head) {
    super(path + ": is not a Spark event log; it seems to be " + kind(head));
  }

  private static String kind(String head) {
    String text = head.strip();
    if (text.isEmpty()) {
      return "empty";
    } else if (head.startsWith("PAR1")) {
      return "a Parquet file";
    } else if (head.startsWith("PK")) {
      return "a zip archive inside another archive, which needs unpacking first";
    } else if (head.startsWith("ustar", 257)) {
      return "a tar archive, which needs unpacking first";
    } else if (head.startsWith("BZh") || head.startsWith("7zXZ", 1) || head.startsWith("\4\"M")) {
      return "packed with bzip2, xz or the lz4 tool, and needs unpacking first";
    } else if (head.startsWith("\377\376") || head.startsWith("\376\377")) {
      return "UTF-16 text, where Spark writes UTF-8";
    } else if (head.contains("\0")) {
      return "binary data";
    } else if (text.startsWith("<")) {
      return "an HTML or XML page";
    } else if (head.contains(" INFO ") || head.contains(" WARN ") || head.contains("\"level\"")) {
      return "a driver's or an executor's own log";
    } else if (text.startsWith("{") || text.startsWith("[")) {
      return "JSON, but not one Spark event a line";
    }
    return "plain text";
  }
}
