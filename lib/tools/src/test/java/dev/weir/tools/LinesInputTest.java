package dev.weir.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesInputTest {
  @ParameterizedTest
  @ValueSource(strings = {" a\nb é\n", " a\nb é", "\uFEFF a\r\n\r\n \t\r\nb é\r\n\r\n"})
  void aFileAsPeopleSaveItGivesTheCleanRecords(String text) {
    assertThat(Reading.of(Reading.text(text)).values()).containsExactly(" a", "b é");
  }

  @Test
  void blankLinesCanBeKept() {
    assertThat(Reading.of(Reading.text("a\n\r\n \n").keepingBlankLines()).values())
        .containsExactly("a", "", " ");
  }

  @Test
  void aGiantLineIsRefusedWithoutBeingReadWhole() {
    assertThatThrownBy(() -> Reading.of(Reading.endless("a\n", "x")))
        .hasMessageContaining("line 2: The record is larger than 1 MiB");
  }

  @Test
  void aCompressedFileIsNotCutIntoGarbage() {
    assertThatThrownBy(() -> Reading.of(Reading.bytes(new byte[] {0x1F, (byte) 0x8B, 8})))
        .hasMessageContaining("zcat");
  }

  @Test
  void aFileIsCheckedWhenItIsNamed(@TempDir Path folder) throws IOException {
    Files.createFile(folder.resolve("orders.jsonl"));

    assertThatThrownBy(() -> Input.file(folder.resolve("orders.json")))
        .hasMessageContaining("Did you mean 'orders.jsonl'?");
    assertThatThrownBy(() -> Input.file(folder)).hasMessageContaining("is a directory");
  }
}
