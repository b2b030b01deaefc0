;; An event-driven component: it changes only on input, and never asks for a wake.
;; The keys up and down count by the uniform "step". The output is JSON, from the newer render.
(module
  (memory (export "memory") 1)
  (data (i32.const 0) "application/json")
  (data (i32.const 16) "{\"count\":")
  (data (i32.const 32) ",\"pointer\":{\"buttons\":")
  (data (i32.const 64) ",\"x\":")
  (data (i32.const 72) ",\"y\":")
  (data (i32.const 80) "}}")
  (global $output i32 (i32.const 256))

  (func (export "output_utf8_cap") (result i32) (i32.const 128))
  (func (export "output_content_type_ptr") (result i32) (i32.const 0))
  (func (export "output_content_type_size") (result i32) (i32.const 16))

  (global $count (mut i32) (i32.const 0))
  (global $buttons (mut i32) (i32.const 0))
  (global $x (mut i32) (i32.const 0))
  (global $y (mut i32) (i32.const 0))
  (global $step (mut i32) (i32.const 1))

  (global $now (mut i64) (i64.const 0))
  ;; 0 between updates, 1 in an update, 2 once that update has had an event.
  (global $phase (mut i32) (i32.const 0))

  (func $require (param $holds i32)
    (if (i32.eqz (local.get $holds)) (then unreachable)))

  (func (export "begin_update_at") (param $now i64)
    (call $require (i32.eqz (global.get $phase)))
    (call $require (i64.gt_s (local.get $now) (global.get $now)))
    (global.set $now (local.get $now))
    (global.set $phase (i32.const 1)))

  (func (export "uniform_set_step") (param $step i32)
    (call $require (i32.ne (global.get $phase) (i32.const 2)))
    (global.set $step (local.get $step)))

  (func $begin_event
    (call $require (global.get $phase))
    (global.set $phase (i32.const 2)))

  (func (export "key_event") (param $key i32) (param $flags i32) (result i32)
    (local $change i32)
    (call $begin_event)
    (if (i32.eqz (i32.and (local.get $flags) (i32.const 1))) (then (return (i32.const 0))))
    (local.set $change
      (i32.sub (i32.eq (local.get $key) (i32.const 0xFF52)) (i32.eq (local.get $key) (i32.const 0xFF54))))
    (global.set $count (i32.add (global.get $count) (i32.mul (local.get $change) (global.get $step))))
    (i32.ne (local.get $change) (i32.const 0)))

  (func (export "pointer_event") (param $buttons i32) (param $x i32) (param $y i32) (result i32)
    (call $begin_event)
    (global.set $buttons (local.get $buttons))
    (global.set $x (local.get $x))
    (global.set $y (local.get $y))
    (i32.const 1))

  (func (export "finish_update") (result i64)
    (call $require (global.get $phase))
    (global.set $phase (i32.const 0))
    (global.set $step (i32.const 1))
    (global.get $now))

  (global $end (mut i32) (i32.const 0))

  (func $put_text (param $from i32) (param $size i32)
    (memory.copy (global.get $end) (local.get $from) (local.get $size))
    (global.set $end (i32.add (global.get $end) (local.get $size))))

  (func $put_byte (param $byte i32)
    (i32.store8 (global.get $end) (local.get $byte))
    (global.set $end (i32.add (global.get $end) (i32.const 1))))

  (func $put_digits (param $n i32)
    (if (i32.ge_u (local.get $n) (i32.const 10))
      (then (call $put_digits (i32.div_u (local.get $n) (i32.const 10)))))
    (call $put_byte (i32.add (i32.const 0x30) (i32.rem_u (local.get $n) (i32.const 10)))))

  (func $put_number (param $n i32)
    (if (i32.lt_s (local.get $n) (i32.const 0))
      (then
        (call $put_byte (i32.const 0x2D))
        (local.set $n (i32.sub (i32.const 0) (local.get $n)))))
    (call $put_digits (local.get $n)))

  (func (export "render") (param i32) (result i64)
    (call $require (i32.eqz (global.get $phase)))
    (global.set $end (global.get $output))
    (call $put_text (i32.const 16) (i32.const 9))
    (call $put_number (global.get $count))
    (call $put_text (i32.const 32) (i32.const 22))
    (call $put_number (global.get $buttons))
    (call $put_text (i32.const 64) (i32.const 5))
    (call $put_number (global.get $x))
    (call $put_text (i32.const 72) (i32.const 5))
    (call $put_number (global.get $y))
    (call $put_text (i32.const 80) (i32.const 2))
    (global.set $step (i32.const 1))
    (i64.or
      (i64.shl (i64.extend_i32_u (global.get $output)) (i64.const 32))
      (i64.extend_i32_u (i32.sub (global.get $end) (global.get $output))))))
