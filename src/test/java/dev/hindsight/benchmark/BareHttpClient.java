package dev.hindsight.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;

/**
 * GET requests on one connection that is kept alive, with as little work as HTTP allows, since the client shares the
 * cores with the service. Answers are skipped, and any but 200 is an error.
 */
final class BareHttpClient implements Closeable {
    private static final String LENGTH = "Content-Length: ";

    private final URI server;
    private Socket socket;
    /** In ISO 8859-1 a character is a byte, so lengths hold. */
    private BufferedReader answers;

    BareHttpClient(URI server) throws IOException {
        this.server = server;
        connect();
    }

    private void connect() throws IOException {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    void get(String path) throws IOException {
        String request =
                "GET " + path + " HTTP/1.1\r\nHost: " + server.getAuthority() + "\r\nAccept: application/json\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        String status = line();
        if (!status.startsWith("HTTP/1.1 200")) {
            throw new IOException(path + " answered " + status);
        }
        boolean closing = false;
        long length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            closing |= header.equals("Connection: close");
            if (header.startsWith(LENGTH)) {
                length = Long.parseLong(header.substring(LENGTH.length()));
            }
        }
        if (length >= 0) {
            skip(length);
        } else {
            skipChunks();
        }
        if (closing) {
            socket.close();
            connect();
        }
    }

    private void skipChunks() throws IOException {
        long length;
        do {
            length = Long.parseLong(line(), 16);
            skip(length);
            line();
        } while (length > 0);
    }

    private void skip(long length) throws IOException {
        if (answers.skip(length) < length) {
            throw new EOFException("The service closed the connection.");
        }
    }

    private String line() throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new EOFException("The service closed the connection.");
        }
        return line;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
