package dev.unskew.core;

/** Ends the planning of a lane. The message is one sentence for the user, and holds no data. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reason reason;
  private final String detail;

  public Declined(Reason reason, String detail) {
    super(detail, null, false, false);
    this.reason = reason;
    this.detail = detail;
  }

  public Reason reason() {
    return reason;
  }

  public String detail() {
    return detail;
  }
}
