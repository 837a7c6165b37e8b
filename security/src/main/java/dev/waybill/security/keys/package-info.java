/** Where keys are kept, and the certificates that go with them. */
@NullMarked
package dev.waybill.security.keys;

import org.jspecify.annotations.NullMarked;
