package dev.weir.cli.queue;

import dev.weir.cli.terminal.Terminal;
import dev.weir.cli.terminal.Text;
import dev.weir.core.WeirException;
import dev.weir.queue.Handler;
import dev.weir.queue.Job;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Shows a job, and takes one key as the answer. It handles one job at a time. */
public final class Prompt implements Handler<byte[]> {
  private static final String CHOICES = "Press a to accept, r to release, x to reject, q to quit.";
  private static final int CTRL_D = 4;

  private record Answer(Verdict verdict, String echo) {}

  private static final Map<Character, Answer> ANSWERS =
      Map.of(
          'a', new Answer(Verdict.ACCEPT, "Accepted."),
          'r', new Answer(Verdict.RELEASE, "Released."),
          'x', new Answer(Verdict.REJECT, "Rejected."));

  private final Terminal terminal;
  private final JobPrinter printer;
  private final InputStream keys;

  public Prompt(Terminal terminal, JobPrinter printer, InputStream keys) {
    this.terminal = terminal;
    this.printer = printer;
    this.keys = keys;
  }

  @Override
  public void handle(Job<byte[]> job) {
    terminal.note("Job %s, attempt %s:".formatted(Text.harmless(job.id()), job.attempt()));
    printer.print(job);
    terminal.note(CHOICES);
    for (int key = nextKey(); key >= 0 && key != 'q' && key != CTRL_D; key = nextKey()) {
      Answer answer = ANSWERS.get((char) key);
      if (answer != null) {
        answer.verdict().give(job, "Rejected at the prompt.");
        terminal.note(answer.echo());
        return;
      }
      if (!Character.isWhitespace(key)) {
        terminal.note(CHOICES);
      }
    }
    terminal.note("Gave the job back, with no attempt lost.");
    job.stopWorkers();
  }

  /** An interrupt means that the worker stops, and reads as the end of the input. */
  private int nextKey() {
    try {
      return keys.read();
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        return -1;
      }
      throw new WorkerFault(new WeirException("Cannot read a key: " + e.getMessage() + ".", e));
    }
  }
}
