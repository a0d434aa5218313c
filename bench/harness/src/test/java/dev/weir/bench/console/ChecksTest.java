package dev.weir.bench.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksTest {
  @TempDir Path folder;

  @Test
  void fingerprintIgnoresOnlyTheOrder() throws IOException {
    assertThat(of("a", "b", "c"))
        .isEqualTo(of("c", "a", "b"))
        .isNotIn(of("a", "b"), of("a", "b", "b"), of("a", "b", "d"), of("a", "b", "c", ""));
  }

  @Test
  void descriptionNeedsEveryNumberOfEveryPartition() {
    var group = new LaggingGroup("g", List.of("t 0 500 1500 1000", "t 1 1 3 2"));

    assertThat(group.isDescribedBy("t  0  500  1500  1,000  -\nt  1  1  3  2")).isTrue();
    assertThat(group.isDescribedBy("t  0  500  1500  1,000  -\nt  1  1  3  20")).isFalse();
    assertThat(group.isDescribedBy("t  0  500  1500  1,000  -")).isFalse();
  }

  private Fingerprint of(String... lines) throws IOException {
    return Fingerprint.ofFile(Files.write(folder.resolve("lines"), List.of(lines)));
  }
}
