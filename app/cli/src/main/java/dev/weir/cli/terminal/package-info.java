/** Output for people and for scripts: lines, tables, JSON and progress. */
@NullMarked
package dev.weir.cli.terminal;

import org.jspecify.annotations.NullMarked;
