package dev.weir.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NearNamesTest {
  private static final List<String> KNOWN = List.of("total", "dish", "placed_at", "totals_by_day");

  @Test
  void findsTyposAndPartsClosestFirst() {
    assertThat(NearNames.of("dihs", KNOWN)).containsExactly("dish");
    assertThat(NearNames.of("TOTAL", KNOWN)).containsExactly("total", "totals_by_day");
    assertThat(NearNames.suggestion("placed", KNOWN)).isEqualTo(" Did you mean 'placed_at'?");
  }

  @Test
  void suggestsNothingForAStranger() {
    assertThat(NearNames.suggestion("weather", KNOWN)).isEmpty();
  }
}
