/** Times the library beside the usual way to count keys, and beside the fixes by hand. */
@NullMarked
package dev.unskew.bench.library;

import org.jspecify.annotations.NullMarked;
