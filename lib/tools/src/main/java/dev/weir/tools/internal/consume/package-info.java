/** Reads a topic into a sink, and writes records as text. Not API. */
@NullMarked
package dev.weir.tools.internal.consume;

import org.jspecify.annotations.NullMarked;
