/** Finds logs in files, folders, archives, standard input and History Servers, and unpacks them. */
@NullMarked
package dev.unskew.eventlog.source;

import org.jspecify.annotations.NullMarked;
