package dev.unskew.report;

import java.util.List;

/**
 * A report for people. Every string in it is plain text, which each form escapes in its own way.
 *
 * @param title the HTML page's title; the terminal leaves it out
 */
public record Document(String title, List<Block> blocks) {}
