package dev.weir.core.internal;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.kafka.common.protocol.ApiKeys;

/** Tells what listens on a port, by its reply to Kafka's first request in plain text. */
final class PortProbe {
  enum Reply {
    UNKNOWN_HOST,
    REFUSED,
    UNREACHABLE,
    SILENT,
    HUNG_UP,
    KAFKA,
    TLS,
    HTTP,
    OTHER
  }

  private static final int CORRELATION_ID = 0x57454952;
  private static final short TLS_ALERT = 0x1503;

  /** A web server answers only at the end of a line, and to Kafka this is just a client id. */
  private static final byte[] CLIENT_ID = "weir\r\n\r\n".getBytes(StandardCharsets.US_ASCII);

  private PortProbe() {}

  static boolean accepts(Address address, Duration timeLimit) {
    try (Socket socket = connect(address, timeLimit)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  static Reply greet(Address address, Duration timeLimit) {
    try (Socket socket = connect(address, timeLimit)) {
      return exchange(socket, timeLimit);
    } catch (UnknownHostException e) {
      return Reply.UNKNOWN_HOST;
    } catch (ConnectException e) {
      return Reply.REFUSED;
    } catch (IOException e) {
      return Reply.UNREACHABLE;
    }
  }

  /** Like Kafka's client, it tries each address of the host. */
  private static Socket connect(Address address, Duration timeLimit) throws IOException {
    InetAddress[] hosts = InetAddress.getAllByName(address.host());
    IOException failure = new UnknownHostException(address.host());
    for (InetAddress host : hosts) {
      var socket = new Socket();
      try {
        socket.connect(
            new InetSocketAddress(host, address.port()), millis(timeLimit.dividedBy(hosts.length)));
        return socket;
      } catch (IOException e) {
        socket.close();
        failure = failure instanceof ConnectException ? failure : e;
      }
    }
    throw failure;
  }

  private static Reply exchange(Socket socket, Duration timeLimit) {
    try {
      socket.setSoTimeout(millis(timeLimit));
      socket.getOutputStream().write(apiVersionsRequest());
      return classify(ByteBuffer.wrap(socket.getInputStream().readNBytes(2 * Integer.BYTES)));
    } catch (SocketTimeoutException e) {
      return Reply.SILENT;
    } catch (IOException e) {
      return Reply.HUNG_UP;
    }
  }

  private static byte[] apiVersionsRequest() {
    int size = 3 * Short.BYTES + Integer.BYTES + CLIENT_ID.length;
    return ByteBuffer.allocate(Integer.BYTES + size)
        .putInt(size)
        .putShort(ApiKeys.API_VERSIONS.id)
        .putShort((short) 0)
        .putInt(CORRELATION_ID)
        .putShort((short) CLIENT_ID.length)
        .put(CLIENT_ID)
        .array();
  }

  private static Reply classify(ByteBuffer reply) {
    if (reply.limit() < Short.BYTES) {
      return Reply.HUNG_UP;
    }
    if (reply.getShort(0) == TLS_ALERT) {
      return Reply.TLS;
    }
    if (reply.limit() == 2 * Integer.BYTES && reply.getInt(Integer.BYTES) == CORRELATION_ID) {
      return Reply.KAFKA;
    }
    boolean http = StandardCharsets.US_ASCII.decode(reply).toString().startsWith("HTTP/");
    return http ? Reply.HTTP : Reply.OTHER;
  }

  /** To a socket, zero means no limit. */
  private static int millis(Duration timeLimit) {
    return (int) Math.max(1, timeLimit.toMillis());
  }
}
