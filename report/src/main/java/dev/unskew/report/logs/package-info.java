/** The reports of diagnose and compare. */
@NullMarked
package dev.unskew.report.logs;

import org.jspecify.annotations.NullMarked;
