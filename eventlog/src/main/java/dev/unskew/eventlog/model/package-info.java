/** What an application did: its queries, stages and tasks. */
@NullMarked
package dev.unskew.eventlog.model;

import org.jspecify.annotations.NullMarked;
