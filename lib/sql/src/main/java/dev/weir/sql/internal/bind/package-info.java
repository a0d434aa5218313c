/** From statements to plans: names are resolved here, and the engine checks the types. */
@NullMarked
package dev.weir.sql.internal.bind;

import org.jspecify.annotations.NullMarked;
