/** The client's side of the Spark Connect test. */
@NullMarked
package dev.unskew.integration.client;

import org.jspecify.annotations.NullMarked;
