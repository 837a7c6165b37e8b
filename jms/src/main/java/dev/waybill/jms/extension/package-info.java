/** {@link dev.waybill.api.Waybill} implemented over the engine. Internal: public only for the connection factories. */
@NullMarked
package dev.waybill.jms.extension;

import org.jspecify.annotations.NullMarked;
