package dev.weir.tools;

import dev.weir.core.Cluster;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/** A listener on loopback that treats every connection in one way. */
final class FakeServer implements AutoCloseable {
  interface Conversation {
    void hold(Socket client) throws IOException;
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  FakeServer(Conversation conversation) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            inBackground(
                () -> {
                  try (client) {
                    conversation.hold(client);
                  }
                });
          }
        });
  }

  /** Speaks Kafka's framing, with these answers. */
  static FakeServer broker(Function<RequestHeader, ApiMessage> answers) throws IOException {
    return new FakeServer(
        client -> {
          var in = new DataInputStream(client.getInputStream());
          var out = new DataOutputStream(client.getOutputStream());
          while (true) {
            var request = RequestHeader.parse(ByteBuffer.wrap(in.readNBytes(in.readInt())));
            var header = request.toResponseHeader();
            ByteBuffer reply =
                RequestUtils.serialize(
                    header.data(),
                    header.headerVersion(),
                    answers.apply(request),
                    request.apiVersion());
            var bytes = new byte[reply.remaining()];
            reply.get(bytes);
            out.writeInt(bytes.length);
            out.write(bytes);
          }
        });
  }

  /** A port on which nothing listens. */
  static int closedPort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  Cluster cluster() {
    return Cluster.at("127.0.0.1:" + listener.getLocalPort());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static void inBackground(SocketWork work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // A closed socket is how this work ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
