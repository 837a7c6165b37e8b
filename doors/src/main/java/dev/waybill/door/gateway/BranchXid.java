package dev.waybill.door.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.security.Sha256;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import javax.transaction.xa.Xid;

/**
 * A gateway's transaction at the provider. Its id says whose it is, so that recovery touches no other.
 *
 * @param store and the other two, each 16 bytes in hexadecimal
 */
record BranchXid(String store, String route, String unique) implements Xid {
    /** "WBGW" */
    private static final int FORMAT = 0x57424757;

    private static final int PART_CHARS = 32;

    static String newUnique() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    static String partFor(String text) {
        return Sha256.hex(text.getBytes(UTF_8)).substring(0, PART_CHARS);
    }

    /** Empty if it is not a gateway's. */
    static Optional<BranchXid> of(Xid xid) {
        String all = HexFormat.of().formatHex(xid.getGlobalTransactionId());
        return xid.getFormatId() == FORMAT && all.length() == 3 * PART_CHARS
                ? Optional.of(new BranchXid(
                        all.substring(0, PART_CHARS),
                        all.substring(PART_CHARS, 2 * PART_CHARS),
                        all.substring(2 * PART_CHARS)))
                : Optional.empty();
    }

    @Override
    public int getFormatId() {
        return FORMAT;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return HexFormat.of().parseHex(store + route + unique);
    }

    @Override
    public byte[] getBranchQualifier() {
        return new byte[] {1};
    }
}
