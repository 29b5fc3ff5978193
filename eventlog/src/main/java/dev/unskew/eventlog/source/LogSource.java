package dev.unskew.eventlog.source;

import java.util.List;

/**
 * The files of one log, in the order of their events.
 *
 * @param named whether the user pointed at it, rather than at a folder or archive that holds it
 * @param warnings what the files' names show to be missing
 */
public record LogSource(String name, boolean named, List<Part> parts, List<String> warnings) {}
