/** The reports of run and demo. */
@NullMarked
package dev.unskew.report.run;

import org.jspecify.annotations.NullMarked;
