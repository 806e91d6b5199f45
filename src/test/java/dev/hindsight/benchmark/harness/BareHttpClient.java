package dev.hindsight.benchmark.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import org.apache.commons.io.IOUtils;

/**
 * Requests on one connection that is kept alive, with as little work as HTTP allows, since the client shares the
 * cores with the service. Any answer but a success is an error.
 */
public final class BareHttpClient implements Closeable {
    private static final String LENGTH = "Content-Length: ";

    private final URI server;
    private Socket socket;
    private OutputStream requests;
    /** In ISO 8859-1 a character is a byte, so lengths hold. */
    private BufferedReader answers;

    public BareHttpClient(URI server) throws IOException {
        this.server = server;
        connect();
    }

    private void connect() throws IOException {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        requests = new BufferedOutputStream(socket.getOutputStream());
        answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    public void get(String path) throws IOException {
        exchange("GET " + path + " HTTP/1.1\r\n", new byte[0]);
    }

    /** Gives the answer's body. */
    public String post(String path, String mediaType, byte[] body) throws IOException {
        return exchange(
                "POST " + path + " HTTP/1.1\r\nContent-Type: " + mediaType + "\r\n" + LENGTH + body.length + "\r\n",
                body);
    }

    private String exchange(String start, byte[] body) throws IOException {
        String head = start + "Host: " + server.getAuthority() + "\r\nAccept: application/json\r\n\r\n";
        requests.write(head.getBytes(ISO_8859_1));
        requests.write(body);
        requests.flush();
        String status = line();
        if (!status.startsWith("HTTP/1.1 2")) {
            throw new IOException(start + " answered " + status);
        }
        boolean closing = false;
        int length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            closing |= header.equals("Connection: close");
            if (header.startsWith(LENGTH)) {
                length = Integer.parseInt(header.substring(LENGTH.length()));
            }
        }
        String answer = length >= 0 ? read(length) : readChunks();
        if (closing) {
            socket.close();
            connect();
        }
        return answer;
    }

    private String readChunks() throws IOException {
        var answer = new StringBuilder();
        int length;
        do {
            length = Integer.parseInt(line(), 16);
            answer.append(read(length));
            line();
        } while (length > 0);
        return answer.toString();
    }

    private String read(int length) throws IOException {
        char[] text = new char[length];
        IOUtils.readFully(answers, text);
        return new String(text);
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
