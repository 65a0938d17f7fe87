program squares
    use, intrinsic :: iso_c_binding
    implicit none
    integer(c_int), parameter :: hd_ok = 0, hd_shared = 2
    interface
        integer(c_int) function hd_queue_create(queue, selector) bind(c)
            import
            type(c_ptr), intent(out) :: queue
            character(kind=c_char), intent(in) :: selector(*)
        end function
        type(c_ptr) function hd_alloc(queue, space, bytes) bind(c)
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: space
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function launch_square(queue, count, values) bind(c)
            import
            type(c_ptr), value :: queue, values
            integer(c_size_t), value :: count
        end function
        integer(c_int) function hd_wait(queue) bind(c)
            import
            type(c_ptr), value :: queue
        end function
    end interface
    type(c_ptr) :: queue, memory
    real(c_double), pointer :: values(:)

    if (hd_queue_create(queue, c_null_char) /= hd_ok) error stop "no device; see heddle devices"
    memory = hd_alloc(queue, hd_shared, 3 * c_sizeof(1.0_c_double))
    if (.not. c_associated(memory)) error stop "out of memory"
    call c_f_pointer(memory, values, [3])
    values = [1, 2, 3]
    if (launch_square(queue, size(values, kind=c_size_t), memory) /= hd_ok) error stop "the launch was refused"
    if (hd_wait(queue) /= hd_ok) error stop "the kernel failed"
    print '(a, 3(1x, i0))', "Fortran:", nint(values)
end program
