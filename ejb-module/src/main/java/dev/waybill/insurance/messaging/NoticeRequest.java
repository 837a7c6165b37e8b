package dev.waybill.insurance.messaging;

/** The JSON body of a message that asks for a change's confirmation notice. */
public record NoticeRequest(int format, String memberId, String reference) {
    public NoticeRequest {
        if (format != Messages.FORMAT_VERSION) {
            throw new IllegalArgumentException("This release reads only messages of format " + Messages.FORMAT_VERSION);
        }
    }
}
