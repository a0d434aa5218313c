/** The weir command: argument handling and printing. Nothing here or below is API. */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
