/** How a table's rows spread over its keys, and what that means for a join. */
@NullMarked
package dev.unskew.core.keys;

import org.jspecify.annotations.NullMarked;
