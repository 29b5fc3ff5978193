/** How much work each partition of a stage holds, and how to even it out. */
@NullMarked
package dev.unskew.load;

import org.jspecify.annotations.NullMarked;
