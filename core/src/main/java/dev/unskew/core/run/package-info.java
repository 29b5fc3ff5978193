/** What running a query gave. */
@NullMarked
package dev.unskew.core.run;

import org.jspecify.annotations.NullMarked;
