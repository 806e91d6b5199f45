package dev.hindsight.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.LinkedMultiValueMap;

/** Sends a request exactly as written, for what {@link Api}'s client would mend or refuse to send. */
public final class RawHttp {

    private RawHttp() {}

    /** As HTTP/1.0, so that the answer is not chunked. {@code Host} is localhost unless a header says otherwise. */
    public static Reply send(int port, String methodAndTarget, String... headers) {
        boolean hasHost = Stream.of(headers).anyMatch(header -> header.startsWith("Host:"));
        var request = new StringBuilder(methodAndTarget + " HTTP/1.0\r\n" + (hasHost ? "" : "Host: localhost\r\n"));
        Stream.of(headers).forEach(header -> request.append(header).append("\r\n"));
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
            socket.shutdownOutput();
            return parse(new String(socket.getInputStream().readAllBytes(), UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Reply parse(String response) {
        String[] headAndBody = response.split("\r\n\r\n", 2);
        List<String> head = headAndBody[0].lines().toList();
        var headers = new LinkedMultiValueMap<String, String>();
        head.stream().skip(1).map(line -> line.split(":", 2)).forEach(pair -> headers.add(pair[0], pair[1]));
        int status = Integer.parseInt(head.get(0).split(" ", 3)[1]);
        return new Reply(status, HttpHeaders.of(headers, (name, value) -> true), headAndBody[1]);
    }
}
