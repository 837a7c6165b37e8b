/** Signatures and end-to-end encryption, in the CMS forms that OpenSSL reads. */
@NullMarked
package dev.waybill.security.cms;

import org.jspecify.annotations.NullMarked;
