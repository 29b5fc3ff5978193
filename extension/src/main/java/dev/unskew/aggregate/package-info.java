/** What may be done with each aggregate function, and the functions that lanes swap in. */
@NullMarked
package dev.unskew.aggregate;

import org.jspecify.annotations.NullMarked;
