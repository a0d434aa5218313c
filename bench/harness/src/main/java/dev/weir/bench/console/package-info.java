/** Commands as a person runs them: timed from outside, with their files checked afterwards. */
@NullMarked
package dev.weir.bench.console;

import org.jspecify.annotations.NullMarked;
