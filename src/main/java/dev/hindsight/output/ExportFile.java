package dev.hindsight.output;

import dev.hindsight.platform.Closing;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A file that is sent while it is made. Filling it never waits for the client, and sending it needs none of the rows,
 * so a slow client holds up nothing but itself.
 */
public interface ExportFile extends Closing.Resource {

    /** About how many bytes of values it has taken so far, before any compression. */
    long size();

    /** Sends the part of the file that further rows cannot change. */
    void sendReady(OutputStream out) throws IOException;

    /** Sends all that is left, once nothing more will be added. */
    void sendRest(OutputStream out) throws IOException;
}
