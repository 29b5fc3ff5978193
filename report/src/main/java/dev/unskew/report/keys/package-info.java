/** The reports of keys. */
@NullMarked
package dev.unskew.report.keys;

import org.jspecify.annotations.NullMarked;
