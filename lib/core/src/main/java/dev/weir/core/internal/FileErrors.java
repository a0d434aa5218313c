package dev.weir.core.internal;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Says in words why a file that a user named cannot be read. */
public final class FileErrors {
  private static final int MOST_NEIGHBOURS = 2_000;

  private FileErrors() {}

  public static WeirException cannotRead(Path file, IOException cause) {
    return new WeirException(why(file, cause), cause);
  }

  private static String why(Path file, IOException cause) {
    if (cause instanceof NoSuchFileException) {
      String near = nearNames(file);
      return "There is no file " + file + "." + (near.isEmpty() ? " Check the path." : near);
    }
    if (cause instanceof AccessDeniedException) {
      return "You are not allowed to read " + file + ". Check its permissions.";
    }
    if (cause instanceof CharacterCodingException) {
      return file + " is not UTF-8 text. Save it as UTF-8.";
    }
    if (Files.isDirectory(file)) {
      return file + " is a directory. Name a file in it.";
    }
    return "Cannot read " + file + ": " + cause.getMessage();
  }

  private static String nearNames(Path file) {
    try (Stream<Path> neighbours = Files.list(file.toAbsolutePath().getParent())) {
      return NearNames.suggestion(
          String.valueOf(file.getFileName()),
          neighbours.limit(MOST_NEIGHBOURS).map(path -> path.getFileName().toString()).toList());
    } catch (IOException e) {
      return "";
    }
  }
}
