package dev.hindsight.platform.web.pacing;

import java.io.IOException;
import org.apache.coyote.http11.Http11NioProtocol;

/**
 * Tomcat's HTTP/1.1, unchanged but for a way to end a read that is blocked. The Servlet API has none, and Tomcat ignores
 * an interrupt. Tomcat makes this class by its name.
 */
public final class StoppableInputProtocol extends Http11NioProtocol {

    /** Ends the connection's input. It stays open for writing, so that the sender learns why. */
    void stopInput(String connectionId) {
        for (var connection : getEndpoint().getConnections()) {
            if (connection
                    .getServletConnection("http/1.1", "")
                    .getConnectionId()
                    .equals(connectionId)) {
                try {
                    connection.getSocket().getIOChannel().shutdownInput();
                } catch (IOException | RuntimeException alreadyClosed) {
                    // The read has ended with the socket.
                }
            }
        }
    }
}
