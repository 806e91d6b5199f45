package dev.hindsight.api;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/** A place in a list as opaque text. A checksum over the list's name catches a cut-off cursor, or another list's. */
public final class Cursors {

    private Cursors() {}

    public static String seal(String list, ByteWriter position) {
        byte[] content = position.drain();
        byte[] sealed =
                new ByteWriter().int32(checksum(list, content)).bytes(content).drain();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(sealed);
    }

    static ByteReader open(String list, String cursor) {
        try {
            byte[] sealed = Base64.getUrlDecoder().decode(cursor);
            byte[] content = Arrays.copyOfRange(sealed, Integer.BYTES, sealed.length);
            if (new ByteReader(sealed).int32() == checksum(list, content)) {
                return new ByteReader(content);
            }
        } catch (IllegalArgumentException malformed) {
            // It is refused below, as one with a wrong checksum is.
        }
        throw ErrorCode.INVALID_PARAMETER.problem(
                "cursor is not one that this list gave. Send the last page's next as it is, or start again without one.");
    }

    private static int checksum(String list, byte[] content) {
        var crc = new CRC32();
        crc.update(list.getBytes(StandardCharsets.UTF_8));
        crc.update(content);
        return (int) crc.getValue();
    }
}
