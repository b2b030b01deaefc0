;; A fixed-step game: a ball and a paddle, stepped every 20 ms. A gap of more than 250 ms between
;; updates runs no step. The keys left and right move the paddle, and the uniform "colour" paints
;; the ball. The output is a 64x48 picture, from the newer render.
(module
  (memory (export "memory") 1)
  (data (i32.const 0) "image/ktx2")

  ;; The output starts at 256: a header of 224 bytes, then the pixels.
  (data (i32.const 256) "\abKTX 20\bb\0d\0a\1a\0a"
    "\2b\00\00\00" "\01\00\00\00"                               ;; format 43, of single bytes
    "\40\00\00\00" "\30\00\00\00"                               ;; width and height
    "\00\00\00\00" "\00\00\00\00" "\01\00\00\00" "\01\00\00\00") ;; no depth or layers, one face and level
  (global $pixels i32 (i32.const 480))
  (global $size i32 (i32.const 12512))

  (func (export "output_bytes_cap") (result i32) (global.get $size))
  (func (export "output_content_type_ptr") (result i32) (i32.const 0))
  (func (export "output_content_type_size") (result i32) (i32.const 10))

  (global $x (mut i32) (i32.const 9))
  (global $y (mut i32) (i32.const 5))
  (global $dx (mut i32) (i32.const 1))
  (global $dy (mut i32) (i32.const 1))
  (global $paddle (mut i32) (i32.const 26))
  (global $left (mut i32) (i32.const 0))
  (global $right (mut i32) (i32.const 0))
  (global $colour (mut i32) (i32.const 0xFFFFFF))

  (global $now (mut i64) (i64.const 0))
  (global $due (mut i64) (i64.const 20))
  ;; 0 between updates, 1 in an update, 2 once that update has had an event.
  (global $phase (mut i32) (i32.const 0))

  (func $require (param $holds i32)
    (if (i32.eqz (local.get $holds)) (then unreachable)))

  (func $step
    (local $to i32)
    (local.set $to (i32.add (global.get $paddle) (i32.sub (global.get $right) (global.get $left))))
    (if (i32.le_u (local.get $to) (i32.const 52)) (then (global.set $paddle (local.get $to))))

    (global.set $x (i32.add (global.get $x) (global.get $dx)))
    (global.set $y (i32.add (global.get $y) (global.get $dy)))
    (if (i32.eqz (global.get $x)) (then (global.set $dx (i32.const 1))))
    (if (i32.eq (global.get $x) (i32.const 62)) (then (global.set $dx (i32.const -1))))
    (if (i32.eqz (global.get $y)) (then (global.set $dy (i32.const 1))))
    (if (i32.and
          (i32.eq (global.get $y) (i32.const 42))
          (i32.le_u (i32.sub (i32.add (global.get $x) (i32.const 1)) (global.get $paddle)) (i32.const 12)))
      (then (global.set $dy (i32.const -1))))
    (if (i32.gt_s (global.get $y) (i32.const 46)) (then (global.set $y (i32.const 0)))))

  ;; Steps run here, so that one due at the time of an event comes before it.
  (func (export "begin_update_at") (param $now i64)
    (call $require (i32.eqz (global.get $phase)))
    (call $require (i64.gt_s (local.get $now) (global.get $now)))
    (if (i64.gt_s (i64.sub (local.get $now) (global.get $now)) (i64.const 250))
      (then (global.set $due (i64.add (local.get $now) (i64.const 20)))))
    (loop $catch_up
      (if (i64.le_s (global.get $due) (local.get $now))
        (then
          (call $step)
          (global.set $due (i64.add (global.get $due) (i64.const 20)))
          (br $catch_up))))
    (global.set $now (local.get $now))
    (global.set $phase (i32.const 1)))

  ;; The colour is 0xBBGGRR.
  (func (export "uniform_set_colour") (param $colour i32)
    (call $require (i32.ne (global.get $phase) (i32.const 2)))
    (global.set $colour (local.get $colour)))

  (func (export "key_event") (param $key i32) (param $flags i32) (result i32)
    (local $down i32)
    (call $require (global.get $phase))
    (global.set $phase (i32.const 2))
    (local.set $down (i32.and (local.get $flags) (i32.const 1)))
    (if (i32.eq (local.get $key) (i32.const 0xFF51))
      (then (global.set $left (local.get $down)) (return (i32.const 1))))
    (if (i32.eq (local.get $key) (i32.const 0xFF53))
      (then (global.set $right (local.get $down)) (return (i32.const 1))))
    (i32.const 0))

  (func (export "finish_update") (result i64)
    (call $require (global.get $phase))
    (global.set $phase (i32.const 0))
    (global.set $colour (i32.const 0xFFFFFF))
    (global.get $due))

  (func $fill (param $x i32) (param $y i32) (param $width i32) (param $height i32) (param $colour i32)
    (local $row i32) (local $column i32)
    (local.set $row
      (i32.add (global.get $pixels)
        (i32.add (i32.mul (local.get $y) (i32.const 256)) (i32.mul (local.get $x) (i32.const 4)))))
    (loop $rows
      (local.set $column (i32.const 0))
      (loop $columns
        (i32.store
          (i32.add (local.get $row) (i32.mul (local.get $column) (i32.const 4)))
          (i32.or (local.get $colour) (i32.const 0xFF000000)))
        (br_if $columns
          (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 1))) (local.get $width))))
      (local.set $row (i32.add (local.get $row) (i32.const 256)))
      (br_if $rows (local.tee $height (i32.sub (local.get $height) (i32.const 1))))))

  (func (export "render") (param i32) (result i64)
    (call $require (i32.eqz (global.get $phase)))
    (call $fill (i32.const 0) (i32.const 0) (i32.const 64) (i32.const 48) (i32.const 0x382018))
    (call $fill (global.get $paddle) (i32.const 44) (i32.const 12) (i32.const 2) (i32.const 0xC0D060))
    (call $fill (global.get $x) (global.get $y) (i32.const 2) (i32.const 2) (global.get $colour))
    (global.set $colour (i32.const 0xFFFFFF))
    (i64.or (i64.const 0x100_0000_0000) (i64.extend_i32_u (global.get $size)))))
