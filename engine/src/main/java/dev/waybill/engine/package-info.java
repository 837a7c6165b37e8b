/** The queue engine. Every door calls {@link dev.waybill.engine.Engine}, which checks the principal first. */
@NullMarked
package dev.waybill.engine;

import org.jspecify.annotations.NullMarked;
