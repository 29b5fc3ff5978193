/** Reports, and their three forms: terminal text, JSON and one HTML page. */
@NullMarked
package dev.unskew.report;

import org.jspecify.annotations.NullMarked;
