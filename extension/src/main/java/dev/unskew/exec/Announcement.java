package dev.unskew.exec;

import dev.unskew.core.Decision;
import java.util.concurrent.atomic.AtomicBoolean;

/** A decision, published once and only when its stage really runs. */
public final class Announcement {
  private final Decision shown;
  private final Runnable publish;
  private final AtomicBoolean published = new AtomicBoolean();

  /** {@code shown} goes into the plan, so it must hold only what logs may. */
  public Announcement(Decision shown, Runnable publish) {
    this.shown = shown;
    this.publish = publish;
  }

  public Decision shown() {
    return shown;
  }

  public void publish() {
    if (!published.getAndSet(true)) {
      publish.run();
    }
  }
}
