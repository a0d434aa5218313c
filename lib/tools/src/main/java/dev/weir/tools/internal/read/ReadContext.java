package dev.weir.tools.internal.read;

import dev.weir.core.internal.Sizes;
import java.util.function.Consumer;

/**
 * What a reader is told by its caller.
 *
 * @param longestText how many bytes of input one record may take up
 * @param sizeAdvice a sentence that gives the topic's own limit and the next step
 */
public record ReadContext(int longestText, String sizeAdvice, Consumer<String> onWarning) {
  BadRecord tooLong() {
    return new BadRecord(
        "The record is larger than %s. %s".formatted(Sizes.format(longestText), sizeAdvice));
  }
}
