/** Files to records and back. */
@NullMarked
package dev.weir.tools;

import org.jspecify.annotations.NullMarked;
