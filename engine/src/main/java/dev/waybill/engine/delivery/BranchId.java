package dev.waybill.engine.delivery;

import java.util.HexFormat;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** An xid by value, in the form that a store keeps: format, global id and qualifier. */
record BranchId(String text) implements Xid {
    private static final HexFormat HEX = HexFormat.of();

    static BranchId of(@Nullable Xid xid) throws XAException {
        if (xid == null) {
            throw XaBranches.error(XAException.XAER_INVAL, "The xid is null");
        }
        return new BranchId(xid.getFormatId() + ":" + HEX.formatHex(xid.getGlobalTransactionId()) + ":"
                + HEX.formatHex(xid.getBranchQualifier()));
    }

    @Override
    public int getFormatId() {
        return Integer.parseInt(part(0));
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return HEX.parseHex(part(1));
    }

    @Override
    public byte[] getBranchQualifier() {
        return HEX.parseHex(part(2));
    }

    private String part(int index) {
        return text.split(":", -1)[index];
    }

    @Override
    public String toString() {
        return text;
    }
}
