;; A line of text that scrolls one character every 50 ms. An update runs at most 8 steps and drops
;; the rest. The line is the component's input, which commit rejects unless it is printable ASCII.
;; The output is text, from the older render.
(module
  (memory (export "memory") 1)
  (global $input i32 (i32.const 0))
  (global $output i32 (i32.const 256))

  (func (export "input_ptr") (result i32) (global.get $input))
  (func (export "input_utf8_cap") (result i32) (i32.const 80))
  (func (export "output_ptr") (result i32) (global.get $output))
  (func (export "output_utf8_cap") (result i32) (i32.const 81))

  (global $accepted (mut i32) (i32.const 0))
  (global $size (mut i32) (i32.const 0))
  (global $offset (mut i32) (i32.const 0))

  (global $now (mut i64) (i64.const 0))
  (global $due (mut i64) (i64.const 50))
  (global $updating (mut i32) (i32.const 0))

  (func $require (param $holds i32)
    (if (i32.eqz (local.get $holds)) (then unreachable)))

  (func (export "commit") (result i64)
    (local $i i32)
    (call $require (i32.eqz (global.get $accepted)))
    (if (i32.eqz (global.get $size)) (then (return (i64.const 0x8000_0000_0000_0000))))
    (loop $characters
      (if (i32.gt_u
            (i32.sub (i32.load8_u (i32.add (global.get $input) (local.get $i))) (i32.const 0x20))
            (i32.const 0x5E))
        (then (return (i64.or (i64.const 0xC000_0000_0000_0000) (i64.extend_i32_u (local.get $i))))))
      (br_if $characters (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (global.get $size))))
    (global.set $accepted (i32.const 1))
    (i64.const 0))

  (func (export "begin_update_at") (param $now i64)
    (local $steps i32)
    (call $require (global.get $accepted))
    (call $require (i32.eqz (global.get $updating)))
    (call $require (i64.gt_s (local.get $now) (global.get $now)))
    (global.set $now (local.get $now))
    (global.set $updating (i32.const 1))
    (loop $catch_up
      (if (i64.gt_s (global.get $due) (local.get $now)) (then (return)))
      (global.set $offset (i32.rem_u (i32.add (global.get $offset) (i32.const 1)) (global.get $size)))
      (global.set $due (i64.add (global.get $due) (i64.const 50)))
      (br_if $catch_up (i32.lt_u (local.tee $steps (i32.add (local.get $steps) (i32.const 1))) (i32.const 8))))
    ;; Drop what is left, and keep the phase.
    (global.set $due
      (i64.mul (i64.add (i64.div_u (local.get $now) (i64.const 50)) (i64.const 1)) (i64.const 50))))

  (func (export "finish_update") (result i64)
    (call $require (global.get $updating))
    (global.set $updating (i32.const 0))
    (global.get $due))

  (func (export "render") (param $input_size i32) (result i32)
    (local $rest i32)
    (call $require (i32.eqz (global.get $updating)))
    (if (i32.eqz (global.get $accepted)) (then (global.set $size (local.get $input_size))))
    (local.set $rest (i32.sub (global.get $size) (global.get $offset)))
    (memory.copy (global.get $output) (i32.add (global.get $input) (global.get $offset)) (local.get $rest))
    (memory.copy (i32.add (global.get $output) (local.get $rest)) (global.get $input) (global.get $offset))
    (i32.store8 (i32.add (global.get $output) (global.get $size)) (i32.const 0x0A))
    (i32.add (global.get $size) (i32.const 1))))
